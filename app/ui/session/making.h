// Each of these adds a matrix and selects it, in a step that can be undone.
#pragma once

#include "ui/session/workbench.h"

void generateMatrix(Workbench &bench, const QString &name, const ga_recipe &recipe,
                    const QString &origin);
// The two share their cells until one is edited.
void duplicateMatrix(Workbench &bench, const QModelIndex &index);
void pasteLiteral(Workbench &bench, const QByteArray &text); // [1 2; 3 4]
