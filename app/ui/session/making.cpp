// Matrices that are made in the window.
#include "ui/session/making.h"

#include <array>

void generateMatrix(Workbench &bench, const QString &name, const ga_recipe &recipe,
                    const QString &origin)
{
    bench.engine().start<NamedMatrix>(
        "Creating " + name,
        [name, recipe, origin](const Call &call, NamedMatrix &entry) {
            std::array<char, GA_RECIPE_TEXT_SIZE> expression{};
            if (ga_recipe_check(&recipe, expression.data(), call.error) != GA_OK)
                return call.error->status;
            entry = {name, {}, origin};
            entry.source->expression = expression.data();
            return ga_matrix_generate(&recipe, call.observer, entry.matrix.receive(), call.error);
        },
        [&bench, name](NamedMatrix entry) {
            bench.add(std::move(entry));
            bench.workspace().recordAddition(bench.workspace().find(name), "creating " + name);
            emit bench.matrixCreated();
        });
}

void duplicateMatrix(Workbench &bench, const QModelIndex &index)
{
    Workspace &workspace = bench.workspace();
    const NamedMatrix &original = *workspace.at(index);
    const QString title = "duplicating " + original.name;
    const QString name = workspace.unusedName();
    NamedMatrix copy{name, original.matrix, "copy of " + original.name};
    *copy.source = *original.source;
    bench.add(std::move(copy));
    workspace.recordAddition(workspace.find(name), title);
}

void pasteLiteral(Workbench &bench, const QByteArray &text)
{
    bench.engine().start<Matrix>(
        "Pasting",
        [text](const Call &call, Matrix &matrix) {
            return ga_cells_parse(text.constData(), 0, call.observer, matrix.receive(), call.error);
        },
        [&bench](Matrix matrix) {
            bench.add({bench.workspace().unusedName(), std::move(matrix), "pasted"});
        });
}
