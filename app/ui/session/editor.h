#pragma once

#include "ui/common/engine.h"
#include "ui/session/workspace.h"

#include <deque>

// Makes edits in the order in which they are asked for: a quick one at once, and a slow one on the
// engine, on a copy, so that the window shows the matrix whole meanwhile and after a stop.
class Editor : public QObject
{
    Q_OBJECT

public:
    static constexpr qint64 quickBytes = qint64{8} << 20;

    Editor(Workspace &workspace, Engine &engine);

    // `title` follows "Undo": "inserting rows".
    void change(const QModelIndex &entry, const QString &title, ga_edit_kind kind, ga_area block);
    void fill(const QModelIndex &entry, ga_area block, const QString &value,
              const QString &step = "0");
    void paste(const QModelIndex &entry, ga_area block, const QByteArray &text, char decimal);
    void copy(const QModelIndex &entry, ga_area block, ga_notation notation, bool cuts);
    void convert(const QModelIndex &entry, ga_dtype dtype);
    void travel(Way way)
    {
        afterEdits([this, way] { takeStep(way); });
    }
    // Calls `action` once the edits that were asked for are made; not if one fails or is stopped.
    void afterEdits(std::function<void()> action);
    bool isWorking() const { return m_working > 0; }

signals:
    void starting(); // whoever only reads a matrix should let go, or it must be copied
    void deferred(); // until other work of the engine has ended
    void settled();  // nothing is left to do
    void refused(const QString &reason);
    void noted(const QString &sentences);
    void copied(const QByteArray &text);
    void visited(const QModelIndex &entry);               // by undo or redo
    void placed(const QModelIndex &entry, ga_area block); // by those, or by pasting

private:
    struct Target {
        MatrixId id;
        Shape shape; // as the user saw it
    };
    using Job = std::function<void()>;
    using TargetJob = std::function<void(const Target &, const Matrix &)>;

    void enqueue(const QModelIndex &entry, TargetJob job);
    void advance();
    void refuse(const QString &reason);
    template <typename Result, typename Work, typename Done>
    void perform(const QString &title, bool isQuick, Work work, Done done);

    QModelIndex locate(const Target &target, const Matrix &expected = {});
    void make(const Target &target, const QString &title, const ga_edit_spec &spec);
    void apply(const Target &target, const QString &title, const Edit &edit,
               const std::function<void(const QModelIndex &, Edited)> &done);
    void takeStep(Way way);

    Workspace &m_workspace;
    Engine &m_engine;
    std::deque<Job> m_waiting;
    int m_working = 0;
    QStringList m_notes;
};
