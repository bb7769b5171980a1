"""The race: seeded shapes and everyday expressions, against other libraries."""
