// Inputs that an expression makes. A generator is "A=randn(M, N)", as in ga_kernel_spec.
#pragma once

#include "ui/session/workbench.h"

// Of those matrices that are still what an expression made of the present numbers.
QStringList generatorsOf(const std::vector<NamedMatrix> &matrices);
// The same for those that are named, and for the numbers that they are made of.
QStringList generatorsFor(QSet<QString> names, const std::vector<NamedMatrix> &matrices);

// The pointers that the function reads, and for which there is no matrix.
QStringList missingInputs(const ga_function &function, const ga_kernel_plan &plan);
// "A = randn(256, 256)" for each pointer that it reads: the present generator, or a random one.
QString proposeInputs(const ga_function &function, const ga_kernel_plan &plan,
                      const std::vector<NamedMatrix> &matrices);
// Why those lines cannot be made; empty if they can.
QString refusalOfInputs(const QString &lines, const std::vector<NamedMatrix> &matrices);
// A matrix of the user's that is in the way gets another name.
void makeInputs(Workbench &bench, const QString &lines);
