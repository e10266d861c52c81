"""The functions, classes, tests and flags that entries name."""
