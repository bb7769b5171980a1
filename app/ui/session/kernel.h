// A user's kernel and how to launch it.
#pragma once

#include "gpuarith.h"

#include <QStringList>

// The fields are those of ga_kernel_spec.
struct Kernel {
    static constexpr const char *mainFunction = "main";

    QString source;
    QString fileName;
    QString path; // the file that it came from or was saved as, which may hold something else now
    QString function; // a kernel, a launcher, or the main
    QString variant;
    QStringList arguments;
    QString block, grid, shared;
    bool usesFastMath = false, zeroesResult = false, passesHostMemory = false;
    double limitMs = GA_KERNEL_LIMIT_MS;
    QString mainArguments;
    QStringList folders, defines, sources, needs, tunings;
    // These two are found when it is started, and are no part of a comparison of kernels.
    QStringList generators;
    QStringList boundValues; // of all its parameters; no file keeps them

    static Kernel of(const ga_kernel_spec &spec);

    bool isProgram() const { return function == mainFunction; }
    bool usesOtherFiles() const; // of the user's, as far as its text and its settings tell
    bool compilesLike(const Kernel &other) const;
    bool runsLike(const Kernel &other) const; // whatever their files
    bool operator==(const Kernel &other) const;
    QString argument(const QString &parameter) const; // empty if none is given
    void setArgument(const QString &parameter, const QString &value);
    // "NAME=VALUE". Each takes the place of what was given for that name.
    void adopt(const QStringList &settings);
    bool isInFile() const; // reads `path` to see whether it holds the source
};

ga_status readKernelSource(const QString &path, QString &source, ga_error *error);
bool isKernelFile(const QString &path); // by its extension
