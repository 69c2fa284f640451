/** Plans with no provider, and has one `index-risk`: line 11 fails with `enabled = false`. */
export const RISKY_MODULE = {
  "main.tf": `variable "enabled" {
  type    = bool
  default = true
}

resource "terraform_data" "gateway" {
  count = var.enabled ? 1 : 0
}

output "gateway" {
  value = terraform_data.gateway[0].id
}
`,
};
