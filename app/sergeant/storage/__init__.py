"""Access to the data stores."""
