data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "../network/terraform.tfstate" }
}

resource "terraform_data" "instance" {
  triggers_replace = data.terraform_remote_state.network.outputs.zone
}
