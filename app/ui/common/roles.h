#pragma once

#include <Qt>

// What the lists of matrices and of runs tell besides an entry's title.
enum ListRole {
    DetailRole = Qt::UserRole, // a second line
    ValueRole,                 // that of a 1×1 matrix
    PhotoRole,                 // whether a matrix is one
    VerdictRole,               // a ga_verdict; runs that have one only
    CheckingRole               // whether a verdict is on its way; unjudged runs only
};
