- id: plangate-scan
  name: plangate scan
  description: Finds Terraform lookups that a legal input breaks, from the source alone.
  entry: plangate scan
  language: node
  files: \.(tf|tofu|tfvars)(\.json)?$|\.tftpl$
  pass_filenames: false
