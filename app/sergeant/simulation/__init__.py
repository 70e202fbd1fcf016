"""The compiled simulator and the sampler of hidden cards, for search, training and learning environments.

A game is one record of the NumPy dtype `state.STATE`, under any rules. Functions marked `@jitable` take one record and
are for use inside kernels. Functions marked `@kernel`, and plain ones, are for Python and take arrays of records.

    state        the record's fields, phases and action indexes; `create_states`, `copy_states`
    engine       `get_legal_actions`, `apply_action`, `start_match`, `start_next_deal`, `run_rollout`; batch forms
    knowledge    what one seat knows: `hide_cards`, `get_unseen_cards`, `get_known_cards`, `get_ceiling`
    conversion   `load_match` and `load_table`, from the server's engine and from a seat's Table
    sampling     `sample_states` and `sample_match`: full games that agree with all that a seat knows
    compiled     the `kernel` and `jitable` decorators
    randomness   random draws from a state's own generator

Importing any of these modules loads Numba.
"""
