// A user's kernel and how to launch it.
#pragma once

#include "gpuarith.h"

#include <QSize>
#include <QStringList>

// The fields are those of ga_kernel_spec.
struct Kernel {
    QString source;
    QString fileName;
    QString path; // the file that it came from or was saved as, which may hold something else now
    QString function, variant;
    QStringList arguments;
    QSize block{0, 0};
    QString grid, shared;
    bool usesFastMath = false, zeroesResult = false;
    double limitMs = GA_KERNEL_LIMIT_MS;

    static Kernel of(const ga_kernel_spec &spec);

    bool runsLike(const Kernel &other) const; // whatever their files
    bool operator==(const Kernel &other) const;
    QString argument(const QString &parameter) const; // empty if none is given
    void setArgument(const QString &parameter, const QString &value);
    bool isInFile() const; // reads `path` to see whether it holds the source
};

ga_status readKernelSource(const QString &path, QString &source, ga_error *error);
bool isKernelFile(const QString &path); // by its extension
