#pragma once

#include <QDateTime>
#include <QDir>
#include <QLockFile>

#include <memory>
#include <vector>

// Where one window keeps its unsaved work, under $XDG_STATE_HOME/gpuarith/recovery. The folder is
// locked for as long as this object lives, so one that can be locked was left behind.
class RecoveryFolder
{
public:
    using Held = std::shared_ptr<RecoveryFolder>;
    static constexpr int daysKept = 14; // after it was declined

    struct Leftover {
        QString id;
        QString summary;
        QDateTime time;
        bool isDeclined;
    };

    static QString root();
    static Held create();                 // null if that fails
    static Held claim(const QString &id); // null if a running window has it
    // Newest first. Deletes those that hold nothing, or were declined long enough ago.
    static std::vector<Leftover> leftovers();

    explicit RecoveryFolder(const QString &id);
    Q_DISABLE_COPY_MOVE(RecoveryFolder)
    ~RecoveryFolder();

    QString snapshot() const { return file("unsaved.gpuarith"); }
    QString file(const QString &name) const { return m_folder.filePath(name); }
    void describe(const QString &summary) const;
    void decline() const;
    void clear() const;
    void keepOnly(const QStringList &parts) const; // beside the snapshot
    void discard() { m_isDiscarded = true; }       // when this object goes

private:
    QDir m_folder;
    QLockFile m_lock;
    bool m_isDiscarded = false;
};
