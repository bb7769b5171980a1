// The script that is being written.
#pragma once

#include "gpuarith.h"

#include <QObject>
#include <QStringList>

#include <optional>

ga_status readScript(const QString &path, QString &text, ga_error *error);
std::optional<QString> textOfScript(const QString &path); // if that is a file and can be read

struct Script {
    QString text;
    QString name = "script.m";
    QString path; // the file that it came from or was saved as, which may hold something else now
    QString outputs; // as in ga_job_spec

    static Script of(const ga_example &example);

    bool operator==(const Script &other) const;
    bool isBlank() const { return text.trimmed().isEmpty(); }
    bool isAnExample() const;
    bool isInFile() const { return textOfScript(path) == text; }
    // These two only glance at the text, so that they work while it is being typed.
    QStringList variables() const;  // the names that it assigns
    QStringList parameters() const; // those that it sets to a whole number, as in n = 100
};

bool isScriptFile(const QString &path); // by its extension

class OpenScript : public QObject
{
    Q_OBJECT

public:
    const Script &get() const { return m_script; }
    const Script *operator->() const { return &m_script; }

    // `inFile` is what its file was last seen to hold, if it was.
    void replace(Script script, std::optional<QString> inFile = {});
    void setText(const QString &text);
    void setOutputs(const QString &outputs);
    void setFile(const QString &path, const QString &inFile);
    const std::optional<QString> &inFile() const { return m_inFile; }
    bool isEdited() const; // so that no file and no example has this text

signals:
    void replaced();
    void changed(); // in any way

private:
    Script m_script;
    std::optional<QString> m_inFile;
};
