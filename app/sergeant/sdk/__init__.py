"""For bot authors: a forward model, an API client, and running a `choose(table)` function offline and on a server.

The public names are exported by `sergeant`.
"""
