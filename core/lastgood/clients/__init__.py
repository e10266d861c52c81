"""One adapter for each coding client."""
