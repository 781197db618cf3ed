# From this folder: conda env create -f environment.yml
# The dependencies themselves are listed once, in pyproject.toml.
name: vitcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[book,test]
