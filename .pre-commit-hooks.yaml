- id: lastgood
  name: lastgood
  description: Check this project's agent checkpoints by their text alone.
  entry: lastgood check --file-only
  language: python
  # lastgood finds the checkpoints itself: a file that it is handed by name would be judged as one.
  pass_filenames: false
  files: (?i)\.(md|markdown|txt|json|ya?ml|toml)$
