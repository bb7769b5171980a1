#pragma once

#include <Qt>

// What the lists of matrices and of runs tell besides an entry's title.
enum ListRole {
    DetailRole = Qt::UserRole, // a second line
    VerdictRole                // a ga_verdict; runs only
};
