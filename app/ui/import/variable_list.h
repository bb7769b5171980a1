#pragma once

#include "gpuarith.h"

#include <QTreeWidget>

// The variables of a .mat or .npz file, of which the matrices can be ticked.
class VariableList : public QTreeWidget
{
public:
    VariableList();

    // Ticks `chosen`, or else the first matrix.
    void offer(const QList<const ga_variable *> &variables, QByteArray chosen);
    QList<QByteArray> chosen() const;
};
