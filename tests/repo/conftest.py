import pytest

from support.samples import tick

CODE = {
    "src/auth.py": "a = 1\nb = 2\n",
    "src/deep/store.py": "c = 3\n",
    "src/old.py": "d = 4\n",
    "README.md": "Shop\n",
    ".gitignore": "*.gen.py\n",
}


@pytest.fixture
def repo(box):
    """A repository with one commit of code."""
    box.first = box.commit("Start", CODE)
    tick(box)
    return box
