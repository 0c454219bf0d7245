# The smoke workflow's manifest: python -m scripts.fetch FOLDER --manifest data/smoke.yml --source data
assets:
  - dest: "assets/smoke.txt"
    sha256: "1589e6d04cd2e9ef9090d5a685b81ff0c467f93a808275c4932d32be62345f98"
