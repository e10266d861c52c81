"""What the widgets and dialogs show, as styled lines, and how much room each pane gets. Nothing here is a widget."""
