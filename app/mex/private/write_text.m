function write_text(path, text)
%WRITE_TEXT Write a file of the work folder.

[file, cause] = fopen(path, 'w');
if file < 0
    error('gpuarith:file', '%s cannot be written: %s', path, cause);
end
fprintf(file, '%s', text);
fclose(file);
end
