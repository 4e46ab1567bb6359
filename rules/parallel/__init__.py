"""How the model and the work are spread over devices."""
