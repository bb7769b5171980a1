// Qt does not survive the lack of a file descriptor. On X11 it waits for ever for a new window's
// shared memory, and a new thread, such as a file dialog's, aborts the program.
#pragma once

#include <QString>

namespace descriptors
{

constexpr int forDialog = 8;
constexpr int forWork = 32; // so that, after it, enough are left to save

// Empty if that many are free, and otherwise a sentence that says how many are.
QString shortage(int wanted);

} // namespace descriptors
