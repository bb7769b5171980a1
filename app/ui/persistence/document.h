#pragma once

#include "ui/persistence/work.h"
#include "ui/session/workbench.h"

#include <atomic>

// A workbench's work as the content of a file: which file, and whether the two differ. Slow actions
// return at once, and call `then` only when they have succeeded.
class Document : public QObject
{
    Q_OBJECT

public:
    using Then = std::function<void()>;
    static constexpr char extension[] = ".gpuarith";

    explicit Document(Workbench &bench);

    const QString &path() const { return m_path; } // empty until it has been saved
    uint64_t stamp() const { return *m_stamp; }    // of that file, as it was read or last saved
    QString name() const;
    // Without a file: whether there is anything but what an example or a lesson has brought.
    bool isModified() const;
    Work work() const;

    const Settings &settings() const { return m_settings; }
    void setSettings(const Settings &settings); // as the window's controls now have them

    void create();
    void open(const QString &path, const Then &then = {});
    // Its own file is not replaced if someone else has changed it: see conflicted().
    void save(const QString &path, const Then &then = {});
    // Takes work that belongs in `path`, which may be empty, but is not in it yet.
    void restore(Work work, const QString &path, uint64_t stamp);

signals:
    void changed();                                  // in any way
    void settingsReplaced(const Settings &settings); // for the controls to take
    void replaced();
    void stored(const std::vector<RunInput> &matrices); // path() holds these
    // Nothing was saved. `replace` saves over that version of the file, and `then` is still due.
    void conflicted(const Document::Then &replace, const Document::Then &then);

private:
    // Shared with the engine's thread, so that a save which waits behind another knows its stamp.
    using Stamp = std::shared_ptr<std::atomic<uint64_t>>;

    void write(const QString &path, const Stamp &known, const Then &then);
    void touch();
    void replace(Work work, const QString &path, uint64_t stamp);
    void noteAbsentDevices();

    Workbench &m_bench;
    QString m_path;
    Stamp m_stamp;
    Settings m_settings, m_savedSettings;
    quint64 m_revision = 0, m_savedRevision = 0; // of the matrices, the history and the sweeps
};
