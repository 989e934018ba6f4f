"""The course's recipe on any table. Start reading at `recipe.py`."""
