"""Checking a document again after an edit, with only the work that the edit calls for.

In goes a piece of work on one entry, such as hearing a relation. Out comes its result, and its changes to the record:
from the `journal` of the last check if all that it read then is still the same, and otherwise by doing it.

For that, whatever one entry leaves for another stands in `ledgers`, which note what is read and written. `addresses`
names the parts of a document in a way that an edit elsewhere does not change. `dealings` and `citations` keep a piece
of work from depending on more than it uses. See `Journal` for an example.
"""
