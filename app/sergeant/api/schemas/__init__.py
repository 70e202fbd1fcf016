"""The request and response schemas that features share."""
