"""One package per feature. CONTRIBUTING.md describes the files in each."""
