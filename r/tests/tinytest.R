tinytest::test_package("docalc")
