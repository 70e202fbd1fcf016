"""The life of finished matches: archiving, export, retention and deletion."""
