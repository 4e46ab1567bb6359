"""What a change does: findings and values against an earlier revision."""
