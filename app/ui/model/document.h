#pragma once

#include "ui/model/work.h"
#include "ui/model/workbench.h"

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
    QString name() const;
    // Without a file: whether there is anything but what an example or a lesson has brought.
    bool isModified() const;
    Work work() const;

    const Settings &settings() const { return m_settings; }
    void setSettings(const Settings &settings); // as the window's controls now have them

    void create();
    void open(const QString &path, const Then &then = {});
    void save(const QString &path, const Then &then = {});
    // Takes work that belongs in `path`, which may be empty, but is not in it yet.
    void restore(Work work, const QString &path);

signals:
    void changed();                                  // in any way
    void settingsReplaced(const Settings &settings); // for the controls to take
    void replaced();
    void stored(const std::vector<RunInput> &matrices); // path() holds these

private:
    void touch();
    void replace(Work work, const QString &path);
    void noteAbsentDevices();

    Workbench &m_bench;
    QString m_path;
    Settings m_settings, m_savedSettings;
    quint64 m_revision = 0, m_savedRevision = 0; // of the matrices and the history
};
