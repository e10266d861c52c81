"""The use cases that the app, the commands and the hooks share."""
