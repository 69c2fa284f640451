resource "terraform_data" "cost_report" {
  input = { team = "platform" }
}

module "database" {
  source     = "./database"
  depends_on = [terraform_data.cost_report]
}
