"""A teacher's evening with a generated class, for `fairfold demo`."""
