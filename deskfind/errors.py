"""The errors that deskfind raises on purpose. Each message is written for the user."""


class DeskfindError(Exception):
    """Something that the user can understand and usually mend."""


class QueryError(DeskfindError, ValueError):
    """A query past the stated limits, or a search option with no meaning."""


class SettingsError(DeskfindError):
    """A file of the user's own data cannot be read. It is left as it is."""


class NewerFormatError(DeskfindError):
    """The data was written by a later release. It is left as it is."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} was written by a newer deskfind. Upgrade deskfind to use it.")


class DamagedIndexError(DeskfindError):
    """An index file is missing or does not match its checksum."""

    def __init__(self, file_name: str) -> None:
        super().__init__(file_name)
        self.file_name = file_name

    def __str__(self) -> str:
        return f"The index file {self.file_name} is damaged. `deskfind check --repair` rebuilds it."


class DiskFullError(DeskfindError):
    """The index could not be written for lack of space. What is indexed stays searchable."""

    def __str__(self) -> str:
        return "The disk that holds the index is full. Indexing can go on once there is space."


class ModelError(DeskfindError):
    """A model for search by meaning cannot be fetched or used. Search by words goes on."""
