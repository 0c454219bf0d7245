# What the papers report on the test sets, for LIGHT, AMI, Persuasion and Switchboard.
# Li et al. (2022): Tables 2, 6 and 8 (resolution F). The two-stage paper: Tables 4 and 6.
identity:
  title: "Identity, CoNLL"
  rows:
    "coref-hoi": []
    "S1": [78.52, 59.56, 76.43, 72.42]
    "S1+S2": [79.01, 60.64, 76.81, 71.68]
    "S1+S3": [81.40, 61.51, 78.69, 75.81]
    "S1+S2+S3": [82.23, 62.90, 79.20, 75.25]
    "two-stage": [68.27, 48.87, 69.06, 60.99]
mentions:
  title: "Mention detection, F1"
  rows:
    "two-stage": [92.17, 80.46, 89.67, 85.02]
deixis:
  title: "Discourse deixis, CoNLL"
  rows:
    "predicted": [37.09, 53.31, 54.59, 49.76]
    "gold mentions": [38.38, 55.12, 54.89, 49.83]
    "gold anaphors": [52.40, 72.50, 69.61, 72.11]
bridging:
  title: "Bridging, entity F1"
  rows:
    "predicted, T1": [22.07, 13.42, 26.51, 17.62]
    "predicted, T2": [23.25, 12.13, 27.75, 17.38]
    "predicted, T3": [22.67, 11.93, 27.53, 19.72]
    "gold mentions, T1": [21.87, 19.65, 30.74, 16.27]
    "gold mentions, T2": [26.77, 15.88, 33.73, 20.50]
    "gold mentions, T3": [25.97, 17.23, 34.59, 22.74]
    "gold anaphors, T1": [46.80, 39.35, 56.58, 43.75]
    "gold anaphors, T2": [40.15, 31.71, 51.97, 37.07]
    "gold anaphors, T4": [46.55, 38.19, 56.91, 44.40]
