// The library's figures as QString.
#pragma once

#include "ui/common/matrix.h"

#include <QDateTime>
#include <QStringList>

namespace text
{

QString scalar(ga_scalar value, ga_dtype dtype, int digits = 0); // 0: exactly
QString number(double value, int digits);
QString count(qint64 value);                      // "2,097,121"
QString count(qint64 value, const QString &noun); // "1 cell", "2 cells"
QString bytes(qint64 value);
QString ms(double value);
QString clock(const QDateTime &time);                // "14:05:09"
QString size(qint64 first, qint64 second);           // "8×16"
QString shape(const Shape &shape);                   // "8×16 int32", "8×16×2 int32"
QString cellLabels(Cell cell, const Matrix &matrix); // "Oslo, rain"; may be empty
QString indices(Cell cell, const Shape &shape);      // "(2, 3)" or "(2, 3, 1)"
QString deviceId(const QString &choice);             // without its "@variant"
QString dotted(const QStringList &parts);            // joins those that are not empty

const QStringList &functionNames(); // of the language, sorted
// Those of `names`, and then of the functions, that go on from `start`.
QStringList completions(const QString &start, const QStringList &names);

// Qt guesses whether a tool tip is rich text; this keeps it plain whatever it holds.
QString toolTip(const QString &plain);

} // namespace text
