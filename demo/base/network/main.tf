output "zone" {
  value = "eu-west-1a"
}
