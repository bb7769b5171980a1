#pragma once

#include <QObject>

// For a test that changes what a process may do, or that must leave nothing behind. In the usual
// test-ui it runs the present test function again in a child, takes over its failure, and gives
// false. In that child, whose home and working folder is a scratch folder, it gives true.
bool continuesInChild(const QObject &suite);
