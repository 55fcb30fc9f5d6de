package local

import (
	"errors"
	"fmt"

	"golang.org/x/sys/windows"
)

// makePrivate leaves the home, and all that is or will be in it, to this account and the system.
// Windows ignores a file's mode, and would give the password the rights of the folders above.
func (h home) makePrivate() error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	// Each entry allows (A) all access (FA), and is inherited by files (OI) and folders (CI).
	descriptor, err := windows.SecurityDescriptorFromString(fmt.Sprintf("D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)", user.User.Sid))
	if err != nil {
		return err
	}
	rights, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	const withoutInherited = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	err = windows.SetNamedSecurityInfo(string(h), windows.SE_FILE_OBJECT, withoutInherited, nil, nil, rights, nil)
	if err != nil && !errors.Is(err, windows.ERROR_NOT_SUPPORTED) { // a file system that has no rights
		return fmt.Errorf("cannot make %s private, and it is to hold the server's password; use a workspace in a folder of your own: %w", h, err)
	}
	return nil
}
