# The locked environment, for users of conda: `conda env create --file environment.yml` in a clone.
# Conda brings Python, and pip the same versions that `make` installs.
name: coverleaf
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.lock
      - --editable .
