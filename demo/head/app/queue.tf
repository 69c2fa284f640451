resource "terraform_data" "order_queue" {
  input = { name = "orders" }
}
