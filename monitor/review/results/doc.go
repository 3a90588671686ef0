// Package results reads what test runners print.
//
// The formats in testdata are checked against recordings of real passing and failing runs. Those of dotnet test,
// CTest, GoogleTest, XCTest, Dart, Jasmine, AVA, Bazel, later Gradle versions and task runners' prefixes are
// checked only against examples that were written from their published form.
package results
