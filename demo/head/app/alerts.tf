variable "create_alerts" {
  type    = bool
  default = true
}

resource "terraform_data" "alert_topic" {
  count = var.create_alerts ? 1 : 0
  input = "alerts"
}

resource "terraform_data" "alert_subscription" {
  input = terraform_data.alert_topic[0].id
}
