#pragma once

#include "ui/persistence/autosave.h"
#include "ui/persistence/document.h"
#include "ui/session/editor.h"

#include <QWidget>

struct Actions;
class MessageBar;
class RestoreOffer;

// New, Open, Save and Close for a window's workspace: the title, and the question about unsaved
// work.
class WorkspaceFiles : public QObject
{
public:
    WorkspaceFiles(Workbench &bench, Editor &editor, const Actions &actions, MessageBar &messages,
                   QWidget *window);

    Document &document() { return m_document; }
    RestoreOffer *offer() const { return m_offer; }

    void open(const QString &path)
    {
        leave([this, path] { m_document.open(path); });
    }
    // If not, it asks about the unsaved work, and closes the window itself once that is settled.
    bool mayClose();

    // Until this is called, nothing is kept for a crash and nothing is offered.
    void startRecovery();
    void flushRecovery();

private:
    bool hasUnsavedWork() const { return m_document.isModified() || m_editor.isWorking(); }
    void save(bool asksWhere, const Document::Then &then = {});
    void leave(const Document::Then &then);
    void ask(const Document::Then &then);
    void askToReplace(const Document::Then &replace, const Document::Then &then);
    void showTitle();

    Workbench &m_bench;
    Editor &m_editor;
    MessageBar &m_messages;
    QWidget *m_window;
    RestoreOffer *m_offer;
    Document m_document;
    std::optional<Autosave> m_autosave;
    bool m_isSettled = false; // for the close that is under way
    bool m_isAsking = false;
};
