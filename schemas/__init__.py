"""Data only: dialects, their JSON Schemas, and tables. Installed as cfglint.schemas."""
