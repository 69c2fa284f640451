resource "terraform_data" "queue" {
  input = { name = "orders" }
}
