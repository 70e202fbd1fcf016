"""The job handlers, one module per feature.

Every worker role imports all of them, so import `sergeant.ai` only inside the functions that need it.
"""
